"""Papers as PDFs: what they are, what they say, what they cite and what was marked in them.

PDFium is C++ and a PDF can be anything, so it is loaded only in the processes of `workers.py`.
"""
