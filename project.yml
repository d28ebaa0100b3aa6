title: spacy-dygie
description: >-
  Trains entities, relations, coreference and events jointly. Set variables after a
  dot: `spacy project run train . --vars.corpus scierc`.

vars:
  corpus: open-ace  # or scierc
  encoder: default  # a Hugging Face model's name, or a folder
  gpu: -1           # the GPU's number, or -1 for the CPU
  steps: 0          # 0 for the corpus's own number
  seed: 0
  split: dev        # what `evaluate` scores
  name: default     # what `package` calls the pipeline, after "en_"
  bits: 8           # 8 or 32, for each packaged weight

assets:
  - dest: assets/m2e2/m2e2_annotations.zip
    url: https://raw.githubusercontent.com/limanling/m2e2/5d44972c8a713aa4d103ced986ade6df4bda28da/data/m2e2_annotations.zip
    checksum: "8a2adcf26fa40deead3adf8e9c46c0f8"
    description: "M2E2 (Li et al. 2020): Open-ACE's news text"
  - dest: assets/redocred/dev_revised.json
    url: https://raw.githubusercontent.com/tonytan48/Re-DocRED/ccfb54f5ddf5836027c87badda10f6dfc56efaac/data/dev_revised.json
    checksum: "99f5fda2cd7c32fcd974a623fe3b9bcb"
    description: "Re-DocRED (Tan et al. 2022): Open-ACE's Wikipedia text"
  - dest: assets/redocred/test_revised.json
    url: https://raw.githubusercontent.com/tonytan48/Re-DocRED/ccfb54f5ddf5836027c87badda10f6dfc56efaac/data/test_revised.json
    checksum: "0e4f0c35e8c62aed53a4c3a897fe7b48"
    description: "Re-DocRED (Tan et al. 2022): Open-ACE's Wikipedia text"
  - dest: assets/scierc/train.json
    url: https://raw.githubusercontent.com/dertilo/scisci_nlp/94cec0750ea908140766e64e7fddf84b8549cbad/data/scierc_data/json/train.json
    checksum: "2b61bfa738078d000dd79e0e154079d4"
    description: "SciERC (Luan et al. 2018), train"
  - dest: assets/scierc/dev.json
    url: https://raw.githubusercontent.com/dertilo/scisci_nlp/94cec0750ea908140766e64e7fddf84b8549cbad/data/scierc_data/json/dev.json
    checksum: "07993722c007cc000cc3f6d5327a10f9"
    description: "SciERC (Luan et al. 2018), dev"
  - dest: assets/scierc/test.json
    url: https://raw.githubusercontent.com/dertilo/scisci_nlp/94cec0750ea908140766e64e7fddf84b8549cbad/data/scierc_data/json/test.json
    checksum: "2849b54dfa900d4f55c35dca791c4d61"
    description: "SciERC (Luan et al. 2018), test"

workflows:
  train: [fetch, convert, configure, fit]
  all: [fetch, convert, configure, fit, evaluate, package]

commands:
  - name: fetch
    help: Download and verify the chosen corpus
    script:
      - python -m spacy_dygie project fetch ${vars.corpus}

  - name: convert
    help: Convert it to .spacy files
    script:
      - python -m spacy_dygie project prepare ${vars.corpus} corpus/${vars.corpus}

  - name: configure
    help: Merge configs/base.cfg with the corpus's overlay
    script:
      - >-
        python -m spacy_dygie project configure configs/${vars.corpus}.cfg
        training/${vars.corpus}/config.cfg
        --encoder '${vars.encoder}' --steps ${vars.steps} --seed ${vars.seed}

  - name: fit
    help: Train the pipeline
    script:
      - >-
        python -m spacy train training/${vars.corpus}/config.cfg
        --output training/${vars.corpus} --gpu-id ${vars.gpu}
        --paths.train corpus/${vars.corpus}/train.spacy
        --paths.dev corpus/${vars.corpus}/dev.spacy
    deps:
      - training/${vars.corpus}/config.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
    outputs:
      - training/${vars.corpus}/model-best

  - name: evaluate
    help: Score the trained pipeline from raw text
    script:
      - >-
        python -m spacy_dygie evaluate training/${vars.corpus}/model-best
        corpus/${vars.corpus}/${vars.split}.spacy --gpu-id ${vars.gpu}
        --output training/${vars.corpus}/${vars.split}.json
    deps:
      - training/${vars.corpus}/model-best

  - name: package
    help: Make it a folder under packages/ that pip installs
    script:
      - >-
        python -m spacy_dygie project package training/${vars.corpus}/model-best packages
        --meta configs/${vars.corpus}.meta.json --name ${vars.name} --bits ${vars.bits}
    deps:
      - training/${vars.corpus}/model-best
