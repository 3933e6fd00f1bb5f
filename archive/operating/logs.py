"""What the log may say of a request. It is set up before the models are."""

import logging

from archive.jobs.outages import outage_behind


class Discreet(logging.Filter):
    """A path may hold a token or a name, so its pattern is logged. An outage gets one line."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name == "django.request":
            request = getattr(record, "request", None)
            match = getattr(request, "resolver_match", None)
            record.msg = "route=/%s status=%s"
            record.args = (match.route if match else "?", getattr(record, "status_code", "?"))
        if record.exc_info and (outage := outage_behind(record.exc_info[1])):
            record.msg = f"{record.getMessage()} ({outage.value})"
            record.args = record.exc_info = None
        return True
