"""The address check alone. Nothing here opens a connection."""

import pytest

from taiyaku.directories.sources.web.addresses import is_public
from taiyaku.directories.sources.web.polite import retry_after
from taiyaku.directories.sources.web.session import FetchError, web_url

NOT_PUBLIC = """
    127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255
    2130706433 0x7f.1 127.1 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 2002:7f00:1::
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_addresses_that_are_refused(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800::1", "::ffff:93.184.215.14", "64:ff9b::93.184.215.14"])
def test_addresses_that_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize("url", ["file:///notes.txt", "ftp://a.example/", "javascript:x()", "http://", "http://[/"])
def test_only_http_and_https_are_urls(url):
    with pytest.raises(FetchError):
        web_url(url)


def test_retry_after_is_seconds_or_a_date():
    assert retry_after("120") == 120
    assert retry_after("Sun, 06 Nov 1994 08:49:37 GMT") < 0 < retry_after("Fri, 31 Dec 2999 23:59:59 GMT")
    assert retry_after("soon") is None
