"""How often one visitor may do a thing. Counts are in the database, which all servers share."""

import ipaddress
import unicodedata
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from archive.models import Allowance

LONGEST_NAME = 150


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    period: timedelta

    @transaction.atomic
    def allows(self, who: str) -> bool:
        """Count one try. Those that are refused do not put off the end of the period."""
        now = timezone.now()
        key = salted_hmac(self.name, who, algorithm="sha256").hexdigest()
        Allowance.objects.filter(until__lte=now).delete()
        Allowance.objects.get_or_create(key=key, defaults={"until": now + self.period})
        unspent = Allowance.objects.filter(key=key, used__lt=self.most)
        return bool(unspent.update(used=F("used") + 1))


def client_address(request: HttpRequest) -> str:
    """As the web server gives it. One subscriber has a whole IPv6 /64, so that counts as one."""
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "0.0.0.0"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))


def name_tried(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Spellings that sign in to the same account share one count."""
    name = (credentials or {}).get("username") or request.POST.get("username", "")
    return unicodedata.normalize("NFKC", name.strip())[:LONGEST_NAME].replace("\0", "")
