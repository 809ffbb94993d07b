from taiyaku.cli import main

main()
