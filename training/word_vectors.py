"""Embed common Chinese and English words, so that the sentiment model can weigh words that its examples lack.

python -m training.word_vectors words.npz        # needs torch, transformers and wordfreq; two minutes on one core
"""

import re
import sys
from pathlib import Path

import jieba
import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer
from wordfreq import top_n_list

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def common_words():
    entries = map(str.split, (Path(jieba.__file__).parent / "dict.txt").read_text("utf-8").splitlines())
    is_chinese = re.compile("[一-鿿]+").fullmatch
    written = [word for word, _, _ in sorted(entries, key=lambda entry: -int(entry[1])) if is_chinese(word)][:40_000]
    spoken = filter(is_chinese, top_n_list("zh", 40_000))
    english = filter(re.compile("[a-z]{2,}").fullmatch, top_n_list("en", 15_000))
    return sorted({*written, *spoken, *english}, key=lambda word: (len(word), word))


def main(path):
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).eval().to(torch.bfloat16)
    words, vectors = common_words(), []
    for start in range(0, len(words), 128):
        batch = tokenizer(words[start : start + 128], padding=True, return_tensors="pt")
        with torch.inference_mode():
            states = model(**batch).last_hidden_state.float()
        mask = batch["attention_mask"][..., None]
        vectors.append(((states * mask).sum(1) / mask.sum(1)).numpy())
    np.savez(path, words=np.array(words), vectors=np.concatenate(vectors))


if __name__ == "__main__":
    main(sys.argv[1])
