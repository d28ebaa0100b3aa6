title: spacy-dygie
description: >-
  Trains entities, relations, coreference and events jointly. Set variables after a
  dot: `spacy project run train . --vars.corpus scierc`.

vars:
  corpus: open-ace  # or scierc, genia, wlp, phee, m2e2, ace05, ace05-e; or a new name
  variant: default  # names in configs/variants, joined by +
  encoder: default  # a Hugging Face model's name, or a folder
  gpu: -1           # the GPU's number, or -1 for the CPU
  steps: 0          # 0 for the corpus's own number
  seed: 0
  seeds: 3          # how many `seeds` and `ensemble` train
  jobs: 1           # and how many of them at a time
  source: default   # for a new name, your annotated data; or your copy of ACE 2005
  dev: default      # your dev data, in place of a part that is set aside
  base: default     # a pipeline to add your labels to, such as en_dygie_ace
  options: default  # for ACE 2005: see docs/ace05.md
  model: model-best # what `evaluate` and `package` take: or model-ensemble
  split: dev        # what `evaluate` and `seeds` score
  name: default     # what `package` calls the pipeline, after "en_"
  bits: 8           # 8 or 32, for each packaged weight

assets:
  - dest: assets/m2e2/m2e2_annotations.zip
    url: https://raw.githubusercontent.com/limanling/m2e2/5d44972c8a713aa4d103ced986ade6df4bda28da/data/m2e2_annotations.zip
    checksum: "8a2adcf26fa40deead3adf8e9c46c0f8"
    description: "M2E2 (Li et al. 2020), and Open-ACE's news text"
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
  - dest: assets/genia/GENIAcorpus3.02.tgz
    url: https://raw.githubusercontent.com/amichay-doitch/crfpp/0657650154ad8ca14ca41d501ce784e99056d8a7/data/GENIAcorpus3.02.tgz
    checksum: "f9ae8da6393e72914835c77cbbcca173"
    description: "GENIA 3.02 (Kim et al. 2003), from which train is rebuilt"
  - dest: assets/genia/dev.json
    url: https://raw.githubusercontent.com/KISTI-KONI/SciLinkBERT/b536229588ec4808a180815965668b066f7b40fe/data/genia/normalized-data/json-coref-ident-only/dev.json
    checksum: "6bcf47160d83213c59fbb106e43e55af"
    description: "GENIA as DyGIE++ used it, dev"
  - dest: assets/genia/test.json
    url: https://raw.githubusercontent.com/KISTI-KONI/SciLinkBERT/b536229588ec4808a180815965668b066f7b40fe/data/genia/normalized-data/json-coref-ident-only/test.json
    checksum: "88a97f875ab0604f955cf87919501b2b"
    description: "GENIA as DyGIE++ used it, test"
  - dest: assets/phee/train.json
    url: https://raw.githubusercontent.com/ZhaoyueSun/PHEE/41489b08675d0b63a1eb7cd4f2d1946952833eb1/data/eeqa/train.json
    checksum: "caf7431a97b35d005db83fba654bee38"
    description: "PHEE (Sun et al. 2022), its own train"
  - dest: assets/phee/dev.json
    url: https://raw.githubusercontent.com/ZhaoyueSun/PHEE/41489b08675d0b63a1eb7cd4f2d1946952833eb1/data/eeqa/dev.json
    checksum: "65fa638db6c8a8ae7bb2a89984df66be"
    description: "PHEE (Sun et al. 2022), its own dev"
  - dest: assets/phee/test.json
    url: https://raw.githubusercontent.com/ZhaoyueSun/PHEE/41489b08675d0b63a1eb7cd4f2d1946952833eb1/data/eeqa/test.json
    checksum: "ced287e3e5551ba3c9ac797da146ec7c"
    description: "PHEE (Sun et al. 2022), its own test"
  - dest: assets/textee/phee/train.txt
    url: https://raw.githubusercontent.com/ej0cl6/TextEE/25d5dcacdd748ed7bdbbdffbde0f628adc6704ba/data/preprocessing/phee/split1/train.txt
    checksum: "783fec5e7592e664123522d52e22243c"
    description: "TextEE (Huang et al. 2024), split 1 of PHEE, train"
  - dest: assets/textee/phee/dev.txt
    url: https://raw.githubusercontent.com/ej0cl6/TextEE/25d5dcacdd748ed7bdbbdffbde0f628adc6704ba/data/preprocessing/phee/split1/dev.txt
    checksum: "e2ca4d813c211ef1b5a9f9784dca795f"
    description: "TextEE (Huang et al. 2024), split 1 of PHEE, dev"
  - dest: assets/textee/phee/test.txt
    url: https://raw.githubusercontent.com/ej0cl6/TextEE/25d5dcacdd748ed7bdbbdffbde0f628adc6704ba/data/preprocessing/phee/split1/test.txt
    checksum: "7211b9d41d3b6ef9ccc75fb4fb2baf66"
    description: "TextEE (Huang et al. 2024), split 1 of PHEE, test"
  - dest: assets/textee/m2e2/train.txt
    url: https://raw.githubusercontent.com/ej0cl6/TextEE/25d5dcacdd748ed7bdbbdffbde0f628adc6704ba/data/preprocessing/m2e2/split1/train.txt
    checksum: "8479798c6a4fad5dea0e66a642312efd"
    description: "TextEE (Huang et al. 2024), split 1 of M2E2, train"
  - dest: assets/textee/m2e2/dev.txt
    url: https://raw.githubusercontent.com/ej0cl6/TextEE/25d5dcacdd748ed7bdbbdffbde0f628adc6704ba/data/preprocessing/m2e2/split1/dev.txt
    checksum: "eef973952262ed3a9811d604c7d52a93"
    description: "TextEE (Huang et al. 2024), split 1 of M2E2, dev"
  - dest: assets/textee/m2e2/test.txt
    url: https://raw.githubusercontent.com/ej0cl6/TextEE/25d5dcacdd748ed7bdbbdffbde0f628adc6704ba/data/preprocessing/m2e2/split1/test.txt
    checksum: "0f6f512a283ca54c455a34e4cc8a3439"
    description: "TextEE (Huang et al. 2024), split 1 of M2E2, test"
  - dest: assets/ace05-splits/events/train.filelist
    url: https://raw.githubusercontent.com/dwadden/dygiepp/b55dec4520a7f4cfa560db51ee32e9dd684e558b/scripts/data/ace-event/event-split/train.filelist
    checksum: "dbac5ce6ccaa4d4fb0fde4e1d51e05df"
    description: "The documents of ACE05-E (Wadden et al. 2019), train"
  - dest: assets/ace05-splits/events/dev.filelist
    url: https://raw.githubusercontent.com/dwadden/dygiepp/b55dec4520a7f4cfa560db51ee32e9dd684e558b/scripts/data/ace-event/event-split/dev.filelist
    checksum: "49fda006fef8586cfcb274b0b1aed6fa"
    description: "The documents of ACE05-E (Wadden et al. 2019), dev"
  - dest: assets/ace05-splits/events/test.filelist
    url: https://raw.githubusercontent.com/dwadden/dygiepp/b55dec4520a7f4cfa560db51ee32e9dd684e558b/scripts/data/ace-event/event-split/test.filelist
    checksum: "d872e9ed5482040994a4ca6cc3ddd1ad"
    description: "The documents of ACE05-E (Wadden et al. 2019), test"
  - dest: assets/ace05-splits/relations/train
    url: https://raw.githubusercontent.com/dwadden/dygiepp/b55dec4520a7f4cfa560db51ee32e9dd684e558b/scripts/data/ace05/preprocess/split/train
    checksum: "75c2478752b60eb41be3420f50ee365a"
    description: "The documents of ACE05 (Wadden et al. 2019), train"
  - dest: assets/ace05-splits/relations/dev
    url: https://raw.githubusercontent.com/dwadden/dygiepp/b55dec4520a7f4cfa560db51ee32e9dd684e558b/scripts/data/ace05/preprocess/split/dev
    checksum: "7bba6f503821ed53b19ef93bb397c44d"
    description: "The documents of ACE05 (Wadden et al. 2019), dev"
  - dest: assets/ace05-splits/relations/test
    url: https://raw.githubusercontent.com/dwadden/dygiepp/b55dec4520a7f4cfa560db51ee32e9dd684e558b/scripts/data/ace05/preprocess/split/test
    checksum: "10a3c915f8df7a91f8f906972b003997"
    description: "The documents of ACE05 (Wadden et al. 2019), test"
  # `extra`, because `spacy project assets` cannot check out a commit. `fetch` can.
  - dest: assets/wlp/train
    git:
      repo: https://github.com/chaitanya2334/WLP-Dataset
      branch: "1f51ae6e620a5aa3590acf725713f430783f56d7"
      path: train
    checksum: "70ce778bbf05f15f9cd4fd0b9d4492ac"
    extra: true
    description: "Wet Lab Protocols (Kulkarni et al. 2018), train"
  - dest: assets/wlp/dev
    git:
      repo: https://github.com/chaitanya2334/WLP-Dataset
      branch: "1f51ae6e620a5aa3590acf725713f430783f56d7"
      path: dev
    checksum: "508fcbeaf3be4df22b957e950a33e179"
    extra: true
    description: "Wet Lab Protocols (Kulkarni et al. 2018), dev"
  - dest: assets/wlp/test
    git:
      repo: https://github.com/chaitanya2334/WLP-Dataset
      branch: "1f51ae6e620a5aa3590acf725713f430783f56d7"
      path: test
    checksum: "b1f582be6193851d31e0cf4e4c15cd5d"
    extra: true
    description: "Wet Lab Protocols (Kulkarni et al. 2018), test"

workflows:
  train: [fetch, convert, configure, fit]
  all: [fetch, convert, configure, fit, evaluate, package]
  benchmark: [fetch, convert, configure, fit, record]
  seeds: [fetch, convert, configure, fit-seeds]
  ensemble: [fetch, convert, configure, fit-seeds, combine]

commands:
  - name: fetch
    help: Download and verify the chosen corpus
    script:
      - python -m spacy_dygie project fetch ${vars.corpus} --source "${vars.source}"

  - name: convert
    help: Convert it to .spacy files
    script:
      - >-
        python -m spacy_dygie project prepare ${vars.corpus} corpus/${vars.corpus}
        --source "${vars.source}" --options "${vars.options}"
        --dev "${vars.dev}" --base "${vars.base}"

  - name: configure
    help: Merge the corpus's overlay and any variants, or plan a config from the data
    script:
      - >-
        python -m spacy_dygie project configure ${vars.corpus}
        training/${vars.corpus}/config.cfg --variant ${vars.variant}
        --encoder "${vars.encoder}" --steps ${vars.steps} --seed ${vars.seed}
        --base "${vars.base}"

  - name: fit
    help: Train the pipeline, or go on with a run that was killed
    script:
      - >-
        python -m spacy_dygie train training/${vars.corpus}/config.cfg
        --output training/${vars.corpus} --gpu-id ${vars.gpu}
    deps:
      - training/${vars.corpus}/config.cfg
      - corpus/${vars.corpus}/train.spacy
      - corpus/${vars.corpus}/dev.spacy
    outputs:
      - training/${vars.corpus}/model-best

  - name: fit-seeds
    help: Train several seeds, and report the mean and the standard error
    script:
      - >-
        python -m spacy_dygie project seeds training/${vars.corpus}/config.cfg
        corpus/${vars.corpus}/${vars.split}.spacy training/${vars.corpus}
        --count ${vars.seeds} --jobs ${vars.jobs} --gpu-id ${vars.gpu}

  - name: combine
    help: Join the seeds into a trigger ensemble with one argument model
    script:
      - >-
        python -m spacy_dygie project ensemble training/${vars.corpus}
        training/${vars.corpus}/model-ensemble --count ${vars.seeds}

  - name: record
    help: Score dev and test, and write them to benchmarks/results
    script:
      - >-
        python -m spacy_dygie project record training/${vars.corpus}/model-best
        corpus/${vars.corpus} benchmarks/results/${vars.corpus}.json
        --variant ${vars.variant} --gpu-id ${vars.gpu}

  - name: evaluate
    help: Score the trained pipeline from raw text
    script:
      - >-
        python -m spacy_dygie evaluate training/${vars.corpus}/${vars.model}
        corpus/${vars.corpus}/${vars.split}.spacy --gpu-id ${vars.gpu}
        --output training/${vars.corpus}/${vars.split}.json
    deps:
      - training/${vars.corpus}/${vars.model}

  - name: package
    help: Make it a folder under packages/ that pip installs
    script:
      - >-
        python -m spacy_dygie project package training/${vars.corpus}/${vars.model} packages
        --meta configs/${vars.corpus}.meta.json --name ${vars.name} --bits ${vars.bits}
    deps:
      - training/${vars.corpus}/${vars.model}
