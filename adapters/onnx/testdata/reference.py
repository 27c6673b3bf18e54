"""Writes reference.json with Hugging Face's tokenizer and ONNX Runtime's Python package.

pip install 'tokenizers<0.23' onnxruntime numpy
python3 reference.py MODEL_FOLDER > reference.json
"""
import json
import sys

import numpy
import onnxruntime
from tokenizers import Tokenizer

ENGLISH = [
    "Customers are billed twice after a timeout.",
    "Café naïve RÉSUMÉ, and cafe\u0301 in two parts",
    "apps/api/src/cart.ts:4:10 - error TS2305: getUserName(user_id) != $HOME",
    "A long note goes on and on about deploys. " * 40,
]
OTHERS = [
    "",
    "don't “quote” me — or… e-mail a@b.c; 3.14 ^`|~ €5 ±1 ©",
    "tab\there\r\nline\u00a0space\u2003wide\u200bzero\u00adsoft\x00nul\x0bvertical\x85next\ufeffmark\ufffd",
    "İstanbul STRAßE ΟΔΟΣ Øre ǅ ﬁle ＡＰＩ",
    "用户的权限 ガイドブック 한국어 ошибка كليد हिन्दी ภาษาไทย 々〇",
    "ship it 🚀👍🏽 a🚀b",
    "x" * 100 + " " + "y" * 101,
]

tokenizer = Tokenizer.from_file(sys.argv[1] + "/tokenizer.json")
tokenizer.no_padding()
tokenizer.enable_truncation(256)
session = onnxruntime.InferenceSession(sys.argv[1] + "/onnx/model_quantized.onnx")

cases = []
for text in ENGLISH + OTHERS:
    case = {"text": text, "ids": tokenizer.encode(text).ids}
    if text in ENGLISH:
        ids = numpy.array([case["ids"]])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(["last_hidden_state"], inputs)[0][0].mean(axis=0)
        case["vector"] = [round(float(value), 3) for value in mean]
    cases.append(json.dumps(case, separators=(",", ":")))
print("[\n" + ",\n".join(cases) + "\n]")
