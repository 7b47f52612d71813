"""What the server does, as spans and as lines of the log. Both hold ids and times, never text."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from opentelemetry import trace
from opentelemetry.context import Context

Fact = str | int | float | bool | None

log = logging.getLogger(__name__)
_tracer = trace.get_tracer("unswayed")


@dataclass
class Activity:
    name: str
    facts: dict[str, Fact]
    failed: bool = False


def set_up() -> None:
    """Sets up our own tracer: under a global one, libraries would trace queries and prompts."""
    global _tracer
    if not any(os.environ.get(f"OTEL_EXPORTER_OTLP{part}_ENDPOINT") for part in ("", "_TRACES")):
        return
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        log.warning("No traces are sent, since Unswayed was installed without its extra `otel`.")
        return
    os.environ.setdefault("OTEL_SERVICE_NAME", "unswayed")
    provider = TracerProvider(resource=Resource.create())
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    _tracer = provider.get_tracer("unswayed")


@contextmanager
def activity(
    name: str,
    facts: dict[str, Fact],
    kind: trace.SpanKind = trace.SpanKind.INTERNAL,
    parent: Context | None = None,
) -> Iterator[Activity]:
    """Traces and logs a block. Of an exception it keeps only the type: words may be sealed."""
    this, began = Activity(name, facts), time.perf_counter()
    with _tracer.start_as_current_span(
        name, parent, kind, record_exception=False, set_status_on_exception=False
    ) as span:
        try:
            yield this
        except Exception as error:
            this.failed, facts["error.type"] = True, type(error).__name__
            raise
        finally:
            known = {key: fact for key, fact in facts.items() if fact is not None}
            span.update_name(this.name)
            span.set_attributes(known)
            if this.failed:
                span.set_status(trace.StatusCode.ERROR)
            if span.is_recording():
                known["trace_id"] = trace.format_trace_id(span.get_span_context().trace_id)
            seconds = round(time.perf_counter() - began, 4)
            log.info(
                this.name, extra={"facts": known | {"failed": this.failed, "seconds": seconds}}
            )


def model_call(run: str, model: str) -> AbstractContextManager[Activity]:
    """With no token counts: they derive from an opinion, and are sealed with it."""
    facts: dict[str, Fact] = {"gen_ai.operation.name": "chat", "gen_ai.request.model": model}
    return activity(f"chat {model}", facts | {"unswayed.run": run}, trace.SpanKind.CLIENT)
