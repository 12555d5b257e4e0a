"""Which proxy a tenant is reached through, and whom the client trusts. Nothing is connected to."""

import os
import ssl

import certifi
import httpx
import pytest

from bicepvm.api.transport import _proxy_for, trust_store


@pytest.mark.parametrize(
    ("url", "no_proxy", "is_exempt"),
    [
        ("https://a.example.com", "localhost,fd00::/8,[::1]", False),
        ("https://a.example.com", "fd00::/8, .example.com", True),
        ("https://a.example.com", "*.EXAMPLE.com", True),
        ("https://a.example.com", "ample.com", False),
        ("https://a.example.com", "example.com:443", True),
        ("https://a.example.com", "example.com:8443", False),
        ("https://a.example.com", "localhost,*", True),
        ("https://[2001:db8::1]", "2001:db8::/32", True),
        ("https://[::1]:8443", "[::1]", True),
        ("https://[::1]:8443", "[::1]:8443", True),
        ("https://[::1]", "127.0.0.0/8", False),
        ("https://192.0.2.7", "192.0.2.0/24", True),
    ],
)
def test_no_proxy(monkeypatch, url, no_proxy, is_exempt):
    for name in [each for each in os.environ if each.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HTTPS_PROXY", "localhost:3128")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert _proxy_for(httpx.URL(url)) == (None if is_exempt else "http://localhost:3128")


def test_a_bundle_is_not_held_to_strict_extensions():
    context = trust_store(certifi.where())
    assert not context.verify_flags & ssl.VERIFY_X509_STRICT
    assert context.verify_mode == ssl.CERT_REQUIRED
