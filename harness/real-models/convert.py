"""convert.py FOLDER PRECISION OUTPUT: writes a SmolLM2 or BERT model as a GGUF file.

llama.cpp's converter needs PyTorch and is not in its conda package. Ollama's knows neither a
reranker nor the multilingual tokenizer.
"""

import base64
import json
import sys
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from safetensors import safe_open

Json = dict[str, Any]
Storage = gguf.GGMLQuantizationType

RANKING_HEAD = {"pooler.dense": "cls", "classifier": "cls.output"}
READ_AS_FLOATS = ("position_embd.weight", "token_types.weight", "cls.weight", "cls.output.weight")


def read(path: Path) -> Json:
    return json.loads(path.read_text(encoding="utf-8"))


def add_vocabulary(writer: gguf.GGUFWriter, tokens: list[str], tokenizer: Json, size: int) -> None:
    special = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
    types = [gguf.TokenType.CONTROL if index in special else gguf.TokenType.NORMAL for index in range(len(tokens))]
    padding = range(len(tokens), size)
    writer.add_token_list(tokens + [f"[PAD{index}]" for index in padding])
    writer.add_token_types(types + [gguf.TokenType.UNUSED] * len(padding))


def in_id_order(vocabulary: dict[str, int]) -> list[str]:
    return sorted(vocabulary, key=vocabulary.__getitem__)


def describe_smollm(writer: gguf.GGUFWriter, folder: Path, config: Json, tokenizer: Json) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_add_bos_token(False)
    add_vocabulary(writer, in_id_order(tokenizer["model"]["vocab"]), tokenizer, config["vocab_size"])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def mark_word_start(piece: str) -> str:
    """WordPiece marks the pieces that continue a word; llama.cpp marks those that start one."""
    if piece.startswith("[") and piece.endswith("]"):
        return piece
    return piece[2:] if piece.startswith("##") else "\u2581" + piece


def describe_bert(writer: gguf.GGUFWriter, config: Json, tokenizer: Json, ranks: bool) -> None:
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_pooling_type(gguf.PoolingType.RANK if ranks else gguf.PoolingType.MEAN)

    vocabulary = tokenizer["model"]["vocab"]
    if isinstance(vocabulary, dict):
        tokens = [mark_word_start(piece) for piece in in_id_order(vocabulary)]
        first, last, unknown, padding = "[CLS]", "[SEP]", "[UNK]", "[PAD]"
        writer.add_tokenizer_model("bert")
    else:
        tokens = [piece for piece, _ in vocabulary]
        first, last, unknown, padding = "<s>", "</s>", "<unk>", "<pad>"
        writer.add_tokenizer_model("t5")
        writer.add_token_scores([score for _, score in vocabulary] + [-1e4] * (config["vocab_size"] - len(tokens)))
        writer.add_add_space_prefix(True)
        writer.add_remove_extra_whitespaces(True)
        writer.add_precompiled_charsmap(base64.b64decode(tokenizer["normalizer"]["precompiled_charsmap"]))
    add_vocabulary(writer, tokens, tokenizer, config["vocab_size"])
    writer.add_bos_token_id(tokens.index(first))
    writer.add_eos_token_id(tokens.index(last))
    writer.add_sep_token_id(tokens.index(last))
    writer.add_unk_token_id(tokens.index(unknown))
    writer.add_pad_token_id(tokens.index(padding))
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def interleave_rotary_halves(matrix: np.ndarray, heads: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows of a head, where Transformers pairs its two halves."""
    return matrix.reshape(heads, 2, -1, matrix.shape[1]).swapaxes(1, 2).reshape(matrix.shape)


def storage_of(name: str, tensor: np.ndarray, precision: Storage) -> Storage:
    if tensor.ndim == 1 or name in READ_AS_FLOATS:
        return Storage.F32
    # SmolLM2 chooses its output with this matrix too, and suffers most when it is coarse.
    return Storage.Q8_0 if name == "token_embd.weight" and precision == Storage.Q4_0 else precision


def convert(folder: Path, precision: Storage, output: str) -> None:
    config, tokenizer = read(folder / "config.json"), read(folder / "tokenizer.json")
    architecture = {"llama": gguf.MODEL_ARCH.LLAMA, "bert": gguf.MODEL_ARCH.BERT}[config["model_type"]]
    ranks = config["architectures"] == ["BertForSequenceClassification"]

    writer = gguf.GGUFWriter(output, config["model_type"])
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{precision.name}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    if architecture == gguf.MODEL_ARCH.LLAMA:
        describe_smollm(writer, folder, config, tokenizer)
    else:
        describe_bert(writer, config, tokenizer, ranks)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", framework="numpy") as weights:
        for key in weights.keys():
            layer, part = key.removeprefix("bert.").rsplit(".", 1)
            if part == "position_ids" or (layer in RANKING_HEAD and not ranks):
                continue
            name = f"{RANKING_HEAD.get(layer) or names[layer]}.{part}"
            tensor = weights.get_tensor(key).astype(np.float32)
            if layer.endswith("q_proj"):
                tensor = interleave_rotary_halves(tensor, config["num_attention_heads"])
            if layer.endswith("k_proj"):
                tensor = interleave_rotary_halves(tensor, config["num_key_value_heads"])
            storage = storage_of(name, tensor, precision)
            writer.add_tensor(name, gguf.quantize(tensor, storage), raw_dtype=storage)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


convert(Path(sys.argv[1]), Storage[sys.argv[2]], sys.argv[3])
