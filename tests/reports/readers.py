import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from unswayed import reports


class Page(HTMLParser):
    """A report as its reader sees it."""

    def __init__(self, resource, format):
        super().__init__()
        self.tags, self.attributes, self.words = [], set(), []
        self.comments, self.outside_code, self.in_code = [], "", False
        if format == "html":
            self.source = reports.html(resource)
            self.feed(self.source.partition("<article")[2].partition(">")[2])
        else:
            self.source = (reports.comment if format == "comment" else reports.markdown)(resource)
            self.feed(MarkdownIt("commonmark").enable("table").render(self.source))
        self.text = " ".join("".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.in_code = tag == "code"
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.words.append(data)
        self.outside_code += " " if self.in_code else data

    def handle_endtag(self, tag):
        self.in_code = False

    def handle_comment(self, data):
        self.comments.append(data)

    @property
    def headings(self):
        return [tag for tag in self.tags if re.fullmatch(r"h\d", tag)]

    @property
    def is_inert(self):
        active = {"a", "img", "script", "style", "details", "iframe"} & set(self.tags)
        return not active and self.attributes <= {"class", "dir", "scope", "start", "style"}
