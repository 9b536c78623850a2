"""convert-whisper.py FOLDER FILE: writes a Whisper model from Hugging Face in whisper.cpp's format."""

import json
import struct
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

SAMPLE_RATE, FFT_BINS = 16_000, 201
HEADER = (
    "vocab_size max_source_positions d_model encoder_attention_heads encoder_layers "
    "max_target_positions d_model decoder_attention_heads decoder_layers num_mel_bins"
).split()
RENAMES = {
    "model.": "",
    "layers.": "blocks.",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
}


def integers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def mel_filters(count):
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / step, count + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * step))
    bins = np.linspace(0, SAMPLE_RATE / 2, FFT_BINS)
    triangles = (edges[index : index + 3] for index in range(count))
    return np.array([np.interp(bins, at, [0, 2 / (at[2] - at[0]), 0]) for at in triangles], dtype="<f4")


def tokens_in(vocabulary):
    """The tokenizer writes each unprintable byte as a letter above 255."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    byte_of = {chr(byte): byte for byte in printable} | {chr(256 + at): byte for at, byte in enumerate(others)}
    return [bytes(byte_of[letter] for letter in token) for token in sorted(vocabulary, key=vocabulary.get)]


folder = Path(sys.argv[1])
config = json.loads((folder / "config.json").read_text())
tokens = tokens_in(json.loads((folder / "tokenizer.json").read_text())["model"]["vocab"])
with open(sys.argv[2], "wb") as file:
    file.write(integers(0x67676D6C, *(config[key] for key in HEADER), 1))
    file.write(integers(config["num_mel_bins"], FFT_BINS) + mel_filters(config["num_mel_bins"]).tobytes())
    file.write(integers(len(tokens)) + b"".join(integers(len(token)) + token for token in tokens))
    for name, tensor in load_file(folder / "model.safetensors").items():
        for old, new in RENAMES.items():
            name = name.replace(old, new)
        is_half = tensor.ndim > 1 and "positional" not in name
        if "conv" in name and tensor.ndim == 1:
            tensor = tensor[:, None]
        file.write(integers(tensor.ndim, len(name), is_half, *reversed(tensor.shape)) + name.encode())
        file.write(tensor.astype("<f2" if is_half else "<f4").tobytes())
