"""Addresses, DOIs and arXiv ids: finding them, and the forms in which they compare."""

import re
from urllib.parse import unquote

# Brackets belong to an address only in pairs, and punctuation at its end belongs to the sentence.
_TAIL = r"""(?:[^\s<>()\[\]"]|\([^\s()]*\))+(?<![.,;:!?'*])"""
URL = re.compile(rf"\b(?:https?://|www\.){_TAIL}", re.IGNORECASE)
DOI = re.compile(r"\b10\.\d{4,9}/(?:[^\s<>()\[\]\"?#&]|\([^\s()]*\)|<[^\s<>]*>)+(?<![.,;:'*])")
ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?!\d)"
ARXIV = re.compile(rf"arxiv(?:\.org/(?:abs|pdf|html)/|[.:]? ?){ARXIV_ID}", re.IGNORECASE)
ARXIV_DOI = "10.48550/"


def find_doi(text: str) -> str:
    """The DOI in a field or an address. arXiv's own DOIs count as arXiv ids."""
    found = DOI.search(unquote(text))
    if not found or found[0].startswith(ARXIV_DOI):
        return ""
    doi = re.sub(r"(?:/(?:full|abstract|e?pdf|meta)|(?:\.full)?\.pdf|\.full|/)$", "", found[0])
    return re.sub(r"v\d+$", "", doi) if doi.startswith("10.1101/") else doi  # bioRxiv's versions


def find_arxiv(text: str) -> str:
    """The arXiv id in a field or an address, without its version."""
    found = ARXIV.search(text)
    return found[1] if found else ""


def url_key(url: str) -> str:
    """The form in which addresses compare: no scheme, `www.`, closing slash or tracking."""
    host, _, rest = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", url.strip()).partition("/")
    rest = re.sub(r"[?&]utm_\w+=[^&#]*", "", unquote(rest))
    return f"{host.lower()}/{rest}".rstrip("/")
