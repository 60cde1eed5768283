"""Addresses, DOIs and arXiv ids: finding them, and the forms in which they compare."""

import re
from urllib.parse import unquote

# Brackets belong to an address only in pairs, and punctuation at its end belongs to the sentence.
# `87[10:NICP]2.0` and `020<0130:DNF>2.0` go on with a digit, unlike a footnote's mark or a tag.
_PAIR = r"\([^\s()]*\)|(?:\[[^\s\[\]]*\]|<[^\s<>]*>)(?=\d)"
_TAIL = rf"""(?:[^\s<>()\[\]"]|{_PAIR})+(?<![.,;:!?'*])"""
URL = re.compile(rf"\b(?:https?://|www\.){_TAIL}", re.IGNORECASE)
_PREFIX = r"10\.\d{4,9}(?:\.\d+)*/"
# `#` and `&` belong to a DOI unless they start an address's fragment or its next parameter.
DOI = re.compile(
    rf"""\b{_PREFIX}(?:[^\s<>()\[\]"?#&]|{_PAIR}|#(?![\w:/])|&(?![\w.-]+[=;]))+(?<![.,;:'*])"""
)
BARE_DOI = re.compile(
    rf"\s*(?:doi: ?)?({_PREFIX}(?:[^\s()]|\([^\s()]*\))+?)[.,;]?\s*", re.IGNORECASE
)
ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?(?!\d)"
ARXIV = re.compile(rf"arxiv(?:\.org/(?:abs|pdf|html)/|[.:]? ?){ARXIV_ID}", re.IGNORECASE)
ARXIV_DOI = "10.48550/"
TRACKING = re.compile(r"(?:utm_\w+|\w*clid|mc_[ce]id|_hs\w+|igshid|ref_src|casa_token)=")


def find_doi(text: str) -> str:
    """The DOI in prose or an address, or all of a field that holds nothing else.

    arXiv's own DOIs count as arXiv ids.
    """
    text = unquote(text)
    found = BARE_DOI.fullmatch(text) or DOI.search(text)
    doi = found[found.lastindex or 0] if found else ""
    if doi.startswith(ARXIV_DOI):
        return ""
    doi = re.sub(r"(?:/(?:full|abstract|e?pdf|meta)|(?:\.full)?\.pdf|\.full|/)$", "", doi)
    return re.sub(r"v\d+$", "", doi) if doi.startswith("10.1101/") else doi  # bioRxiv's versions


def find_arxiv(text: str) -> str:
    """The arXiv id in a field or an address, without its version."""
    found = ARXIV.search(text)
    return found[1] if found else ""


def url_key(url: str) -> str:
    """The form in which addresses compare: no scheme, `www.`, closing slash or tracking."""
    address, _, fragment = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", url.strip()).partition("#")
    address, _, query = address.partition("?")
    host, slash, path = address.rstrip("/").partition("/")
    query = "&".join(part for part in query.split("&") if not TRACKING.match(part))
    ending = f"?{query}".rstrip("?") + f"#{fragment}".rstrip("#/")
    return host.lower() + unquote(slash + path + ending)
