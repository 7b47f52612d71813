"""A notice as a mail in plain text, and its way to the mail server."""

from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from urllib.parse import unquote, urlsplit

from unswayed.notify.resources import Delivery
from unswayed.notify.retries import DeliveryResult
from unswayed.settings import Settings
from unswayed.text.showing import one_line, visible

_SUBJECTS = {
    "invitation": "You are invited to",
    "vote_needed": "It waits for you:",
    "escalated": "Your decision is needed:",
    "reminder": "Reminder:",
    "resolved": "The result:",
}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def message(delivery: Delivery, sender: str, to: str, link: str, server: str) -> EmailMessage:
    notice, mail = delivery.notice, EmailMessage()
    title = visible(one_line(notice.title, 200))
    # A header's parser would decode `=?…?=`, and so let a line end back in.
    mail["Subject"] = f"{_SUBJECTS[notice.occasion]} {title}".replace("=?", "= ?")
    mail["From"], mail["To"], mail["Date"] = sender, to, format_datetime(delivery.created_at)
    # The same at each try, so that a mail that arrives twice is known as one.
    mail["Message-ID"] = f"<{delivery.id}@{parseaddr(sender)[1].rpartition('@')[2]}>"
    mail["Auto-Submitted"] = "auto-generated"
    ending = f"-- \nTo turn this kind of mail off: {server}/account"
    mail.set_content("\n\n".join([title, visible(notice.message), link, ending]))
    return mail


async def send(mail: EmailMessage, settings: Settings, seconds: float) -> DeliveryResult:
    """STARTTLS is used where it is offered. A password leaves this machine only under TLS."""
    import aiosmtplib

    assert settings.smtp_url
    url = urlsplit(settings.smtp_url.get_secret_value())
    is_wrapped, needs_tls = url.scheme == "smtps", url.password and url.hostname not in _LOOPBACK
    try:
        await aiosmtplib.send(
            mail,
            hostname=url.hostname,
            port=url.port or (465 if is_wrapped else 587 if url.username else 25),
            username=url.username and unquote(url.username),
            password=url.password and unquote(url.password),
            use_tls=is_wrapped,
            start_tls=True if needs_tls and not is_wrapped else None,
            timeout=seconds,
        )
    except aiosmtplib.SMTPRecipientsRefused as error:
        [refusal] = error.recipients
        said = (
            f"The mail server refused the address: {refusal.code} {one_line(refusal.message, 200)}"
        )
        return DeliveryResult("refused" if refusal.code >= 500 else "pending", said)
    except aiosmtplib.SMTPResponseException as error:
        said = f"The mail server answered {error.code} {one_line(error.message, 200)}"
        return DeliveryResult("pending", said)
    except (aiosmtplib.SMTPException, OSError) as error:
        return DeliveryResult("pending", f"The mail could not be sent: {one_line(str(error), 200)}")
    return DeliveryResult("delivered")
