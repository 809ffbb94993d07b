"""The four stages (crawl, translate, align, extract), and planning and running them."""
