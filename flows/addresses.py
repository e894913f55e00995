"""Where the results are offered, and which hosts are this machine alone."""

import ipaddress

RESULTS_PATH = "/results/"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
