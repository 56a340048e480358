"""Pretrained models against their own libraries, and what is never loaded. The real ones skip without a network."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from encoders import draw_scenes, real
from PIL import Image

from corrnet_lab import CorrNetLabError, encode, translate
from corrnet_lab.data.pretrained.hub import pinned_name

transformers = pytest.importorskip("transformers")
MINI_LM, RESNET, T5 = "sentence-transformers/all-MiniLM-L6-v2", "timm/resnet18.a1_in1k", "google-t5/t5-small"
TINY = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
SEEING = TINY | {"image_size": 16, "patch_size": 8}


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CORRNET_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def photos():
    return [
        Path("photos", name) for name in draw_scenes("photos", [("red", "circle", "pink"), ("blue", "square", "grey")])
    ]


@pytest.fixture
def classifier():
    """A ViT that is saved in the folder vit, with its processor."""
    model = transformers.ViTForImageClassification(transformers.ViTConfig(**SEEING)).eval()
    processor = transformers.ViTImageProcessor(size={"height": 16, "width": 16})
    for part in (model, processor):
        part.save_pretrained("vit")
    return model, processor


def test_texts_get_the_features_of_sentence_transformers(caplog):
    folder, texts = real(MINI_LM), ["A dog runs.", "word " * 254, "word " * 255, "Ein Hund rennt über die Wiese."]
    model = sys.modules["sentence_transformers"].SentenceTransformer(str(folder), device="cpu", use_kernels=False)
    np.testing.assert_allclose(encode(texts, MINI_LM), model.encode(texts), atol=1e-5)
    assert "1 of 4 texts cut short, to 256 tokens" in caplog.text
    with pytest.raises(CorrNetLabError, match="does not encode pictures"):
        encode([folder / "config.json"], MINI_LM)


def test_pictures_get_the_features_of_timm(photos):
    import timm

    model = timm.create_model(f"local-dir:{real(RESNET)}", pretrained=True).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_data_config(model.pretrained_cfg))
    with torch.no_grad():
        maps = model.forward_features(torch.stack([prepare(Image.open(path)) for path in photos]))
    np.testing.assert_allclose(encode(photos, RESNET), maps.mean((2, 3)), atol=1e-4)


def test_a_classifier_gives_what_its_head_reads_and_no_random_pooling(classifier, photos):
    model, processor = classifier
    with torch.no_grad():
        logits = model(**processor(list(map(Image.open, photos)), return_tensors="pt")).logits
        np.testing.assert_allclose(model.classifier(torch.tensor(encode(photos, "vit").to_numpy())), logits, atol=1e-5)
    with pytest.raises(CorrNetLabError, match="does not encode text"):
        encode(["a text"], "vit")


def test_one_model_may_read_both_pictures_and_texts(photos):
    letters = [*"abc", *(f"{letter}</w>" for letter in "abc"), "<|startoftext|>", "<|endoftext|>"]
    tokenizer = transformers.CLIPTokenizer({each: n for n, each in enumerate(letters)}, [], model_max_length=77)
    processor = transformers.CLIPProcessor(transformers.CLIPImageProcessor(size=16, crop_size=16), tokenizer)
    reading = TINY | {"vocab_size": 8, "bos_token_id": 6, "eos_token_id": 7}
    model = transformers.CLIPModel(transformers.CLIPConfig(text_config=reading, vision_config=SEEING, projection_dim=4))
    for part in (model.eval(), processor):
        part.save_pretrained("clip")
    with torch.no_grad():
        both = model(
            **processor(text=["a b", "c"], images=list(map(Image.open, photos)), padding=True, return_tensors="pt")
        )
    for items, expected in ((photos, both.image_embeds), (["a b", "c"], both.text_embeds)):
        found = torch.nn.functional.normalize(torch.tensor(encode(items, "clip").to_numpy()))
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_a_folder_has_the_revision_of_its_files(classifier, photos):
    shutil.copytree("vit", "copy")
    pinned = pinned_name("vit")
    assert pinned_name("copy") == pinned.replace("vit@", "copy@")
    transformers.ViTModel(transformers.ViTConfig(**SEEING)).save_pretrained("vit")
    assert pinned_name("vit") != pinned
    with pytest.raises(CorrNetLabError, match="has gone or changed"):
        encode(photos, pinned)


def test_pickled_weights_are_not_loaded(classifier, photos):
    Path("vit/model.safetensors").unlink()
    torch.save(classifier[0].state_dict(), "vit/pytorch_model.bin")
    with pytest.raises(CorrNetLabError, match="lacks weights as safetensors"):
        encode(photos, "vit")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}, "code of its own"),
        ({"attn_implementation": "someone/kernel"}, "Remote code is never run"),
        ({"num_hidden_layers": 2}, "has no weights for"),
    ],
)
def test_a_models_own_code_is_not_run_and_no_weight_is_left_random(change, message, classifier, photos):
    config = Path("vit/config.json")
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    Path("vit/own.py").write_text("open('ran', 'w').close()")
    with pytest.raises(CorrNetLabError, match=message):
        encode(photos, "vit")
    assert not Path("ran").exists()


def test_without_a_network_or_the_extra_the_message_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    with pytest.raises(CorrNetLabError, match=f"not on this machine.*hf download {MINI_LM} --local-dir"):
        encode(["a"], MINI_LM)
    with pytest.raises(CorrNetLabError, match="is no folder"):
        encode(["a"], "./my models/gone")
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(CorrNetLabError, match="scripts/install pretrained"):
        encode(["a"], MINI_LM)


def test_translations_are_the_librarys_greedy_ones_sentence_by_sentence():
    sentences = ["Yes.", "The house is small.", "Mr. Smith and the U.S. President have bought a red car today."]
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder := real(T5))
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    inputs = tokenizer(
        [f"translate English to German: {each}" for each in sentences], padding=True, return_tensors="pt"
    )
    yes, house, car = tokenizer.batch_decode(model.generate(**inputs, max_new_tokens=40), skip_special_tokens=True)
    assert house == "Das Haus ist klein."
    documents = [sentences[1] + sentences[2], "", "Yes.", " ".join([sentences[1]] * 12)]
    assert translate(documents, "de", T5) == [f"{house} {car}", "", yes, " ".join([house] * 10)]
    with pytest.raises(CorrNetLabError, match="not into 'es'"):
        translate(documents, "es", T5)
