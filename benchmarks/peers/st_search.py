"""The ten saved vectors that are nearest to a question. Usage: st_search.py VECTORS QUESTION"""

import sys

import numpy as np
from sentence_transformers import SentenceTransformer

name = "sentence-transformers/all-MiniLM-L6-v2"
model = SentenceTransformer(name, device="cpu", local_files_only=True)
cosines = np.load(sys.argv[1]) @ model.encode(sys.argv[2], normalize_embeddings=True)
print(*np.argsort(-cosines)[:10], sep="\n")
