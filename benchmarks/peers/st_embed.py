"""Embed a JSON list of texts, and save the vectors. Usage: st_embed.py TEXTS VECTORS"""

import json
import sys
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
texts = json.loads(Path(sys.argv[1]).read_text())
np.save(sys.argv[2], model.encode(texts, normalize_embeddings=True))
