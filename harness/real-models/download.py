"""download.py REPOSITORY CACHE: fetches a model's weights and tokenizer, and prints their folder."""

import sys

from huggingface_hub import snapshot_download

FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]

try:
    print(snapshot_download(sys.argv[1], cache_dir=sys.argv[2], allow_patterns=FILES))
except Exception as error:
    sys.exit("\n" + " ".join(str(error).split()))
