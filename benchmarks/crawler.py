"""How near `crawl --fetch` comes to the least time that politeness allows, on loopback hosts (Linux).

Usage: crawler.py [--quick] [--hosts N]
"""

import argparse
import asyncio
import random
import sqlite3
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from aiohttp import web

DELAY, LATENCY = 1.0, 0.1
WORDS = "the volcano and people of island study rocks with maps that show how lava moves to sea from vents"


def page(seed):
    """About 15 kB: a menu, twelve paragraphs and a footer."""
    rng = random.Random(seed)
    menu = "".join(f'<li><a href="/section/{number}">Section {number}</a></li>' for number in range(150))
    text = "".join(f"<p>{' '.join(rng.choices(WORDS.split(), k=120))}.</p>" for _ in range(12))
    return (
        f'<html><title>Site</title><body><ul class="menu">{menu}</ul><div>{text}</div><footer>Us</footer></body></html>'
    )


async def measure(hosts, pages, scratch):
    arrivals = defaultdict(list)

    async def answer(request):
        arrivals[request.host].append(time.monotonic())
        await asyncio.sleep(LATENCY)
        return web.Response(
            text="" if request.path == "/robots.txt" else page(str(request.url)), content_type="text/html"
        )

    runner = web.ServerRunner(web.Server(answer))
    await runner.setup()
    for host in range(hosts):
        await web.TCPSite(runner, f"127.0.{1 + host // 250}.{1 + host % 250}", 0).start()
    rows = [f"en,Sites,http://{ip}:{port}/{number}\n" for ip, port in runner.addresses for number in range(pages)]
    table, database = scratch / "sites.csv", scratch / "taiyaku.db"
    table.write_text("lang,category,url\n" + "".join(rows))
    options = ["--db", database, "--fetch", "--allow-private", "--delay", str(DELAY)]
    await (await asyncio.create_subprocess_exec(sys.executable, "-m", "taiyaku", "crawl", table, *options)).wait()
    seconds = time.monotonic() - min(times[0] for times in arrivals.values())
    await runner.cleanup()

    (fetched,) = sqlite3.connect(database).execute("SELECT count(text) FROM pages").fetchone()
    closest = min(later - earlier for times in arrivals.values() for earlier, later in pairwise(times))
    least = pages * DELAY + (pages + 1) * LATENCY  # robots.txt comes first
    print(f"{fetched} pages from {hosts} hosts\t{seconds:.1f} s\t{fetched / seconds:.0f} a second")
    print(f"least that politeness allows\t{least:.1f} s\tratio {seconds / least:.2f}")
    print(f"closest requests to one host\t{closest:.2f} s")
    return None if fetched == len(rows) and closest >= DELAY else "pages are missing, or a host was hurried"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="5 pages a host instead of 20")
    parser.add_argument("--hosts", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return asyncio.run(measure(options.hosts, 5 if options.quick else 20, Path(scratch)))


if __name__ == "__main__":
    sys.exit(main())
