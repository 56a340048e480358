# The rules of each benchmark's searches. They are the same for every model, and apply to those that have the setting.
# `fixed` is not searched, and is an upper limit for epochs, landmarks and features. Every search tries what is `offered`.
# The winners are in results/tuned/NAME.json.

mnist_transfer:
  tasks: [mnist_transfer]
  datasets: [mnist, mnist_10k]
  fixed: {model.n_components: 50}
mnist_correlation:
  tasks: [mnist_correlation]
  datasets: [mnist]
  fixed: {model.n_components: 50}
# MNIST with steps that the paper's rows lack. The two searches share their fits.
mnist_with_steps:
  tasks: [transfer_with_steps, correlation_with_steps]
  datasets: [mnist]
  fixed: {model.n_components: 50, model.n_landmarks: 2000, model.image_height: 28}
  offered: {model.walk: [0, 2], model.shift: [true, false]}
noisy_mnist:
  tasks: [classification]
  datasets: [noisy_mnist]
  fixed: {model.epochs: 20, model.n_landmarks: 5000, model.n_features: 5000}
  offered: {model.n_components: [10, 20, 30]}
wikipedia:
  tasks: [class_retrieval, split0, split1, split2, split3, split4, split5, split6, split7, split8, split9]
  datasets: [wikipedia]
  fixed: {model.n_components: 9, model.hidden: [256], model.epochs: 20, model.kernel: chi2, task.weight_any: true}
mfeat:
  tasks: [retrieval]
  datasets: [mfeat_fou_kar, mfeat_fou_zer, mfeat_fac_zer]
  fixed: {model.n_components: 40, model.hidden: [256, 256], model.epochs: 80, task.weight_any: true}
mfeat_six_views:
  tasks: [retrieval]
  datasets: [mfeat]
  fixed: {model.n_components: 40, model.hidden: [256, 256], model.epochs: 80, task.weight_any: true}
word_retrieval:
  tasks: [word_retrieval]
  datasets: [mulberry]
  fixed: {model.n_components: 128, model.hidden: [512], model.epochs: 40, model.n_landmarks: 2000, task.weight_any: true}
multi30k_task1:
  tasks: [caption_retrieval]
  datasets: [multi30k]
  fixed:
    {model.n_components: 128, model.hidden: [512], model.epochs: 20, model.n_landmarks: 2000, task.weight_any: true, dataset.text: vectors}
  offered: {model.pivot: [-1, 0]}
multi30k_task2:
  tasks: [caption_retrieval]
  datasets: [multi30k_task2]
  fixed:
    {model.n_components: 128, model.hidden: [512], model.epochs: 15, model.n_landmarks: 2000, task.weight_any: true, dataset.text: vectors}
  offered: {model.pivot: [-1, 0]}
multi30k_task2_bags:
  tasks: [caption_retrieval]
  datasets: [multi30k_task2_bags]
  fixed:
    {model.n_components: 128, model.hidden: [256], model.epochs: 4, model.n_landmarks: 2000, model.stems: false, model.output_bias: means,
     task.weight_any: true}
  offered: {model.correlate: [after, before]}
multi30k_task2_text:
  tasks: [caption_retrieval]
  datasets: [multi30k_task2_text]
  fixed: {model.n_components: 256, model.epochs: 2, model.n_landmarks: 2000, task.weight_any: true}
bigrams:
  tasks: [bigram_similarity]
  datasets: [dictionary]
  fixed: {model.n_components: 384, model.hidden: [512], model.epochs: 4, model.n_landmarks: 2000, task.weight_any: true}
transliteration:
  tasks: [transliteration]
  datasets: [wikititles]
  fixed: {model.n_components: 50, model.hidden: [512], model.epochs: 20, model.n_landmarks: 3000, model.stems: false}
  offered: {dataset.lengths: [false, true]}
documents:
  tasks: [en_de, de_en, en_fr, fr_en, en_es, es_en]
  datasets: [wikinews]
  fixed: {model.n_components: 40, model.epochs: 20, model.stems: false}
documents_monolingual:
  tasks: [en_de, de_en, en_fr, fr_en, en_es, es_en]
  datasets: [wikinews_monolingual]
  fixed:
    {model.n_components: 40, model.hidden: [], model.epochs: 10, model.n_landmarks: 2000, model.stems: false, model.output_bias: means}
digits:
  tasks: [held_back, retrieval]
  datasets: [digits]
  offered: {model.n_components: [10, 20, 50]}
multi30k_fr_bags:
  tasks: [caption_retrieval]
  datasets: [multi30k_fr_bags]
# Linear maps of a pretrained encoder's features
pretrained_retrieval:
  tasks: [caption_retrieval, word_retrieval]
  datasets: [multi30k_encoded, multi30k_task2_encoded, mulberry_encoded]
  fixed: {model.n_components: 384, model.hidden: [], model.epochs: 20, task.weight_any: true}
pretrained_documents:
  tasks: [en_de, de_en, en_fr, fr_en, en_es, es_en]
  datasets: [wikinews_encoded]
  fixed: {model.n_components: 384, model.hidden: [], model.epochs: 20}
