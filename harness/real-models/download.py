"""download.py REPOSITORY CACHE: fetches a model's weights and tokenizer, and prints their folder."""

import sys
from pathlib import Path

from huggingface_hub import hf_hub_download

FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]

try:
    paths = [hf_hub_download(sys.argv[1], name, cache_dir=sys.argv[2]) for name in FILES]
    print(Path(paths[0]).parent)
except Exception as error:
    sys.exit("\n" + " ".join(str(error).split()))
