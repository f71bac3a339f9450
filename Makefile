PYTHON ?= python3
VENV ?= .venv
# What `pip install` gets in place of the build of torch that suits the machine, as in "torch --index-url ...".
TORCH ?=
PRESET ?=
DATA ?= data
RUNS ?= runs
BUILD_ARGS ?=
TRAIN_ARGS ?=
PAPER_ARGS ?=
RESULTS_ARGS ?=
SECTION ?=
STEPS ?= 0
PORT ?= 8000

BIN := $(VENV)/bin
LEXKIT := $(BIN)/lexkit
INSTALLER = $(PYTHON) tools/install.py --venv "$(VENV)" --torch="$(TORCH)"
INSTALL = @$(INSTALLER)
DEBIAN := build/debian-wordnet
DEBIAN_WORDNET := $(DEBIAN)/usr/share/wordnet

# `make LEXKIT_MIRROR=` does without the mirror even where there is one.
LEXKIT_MIRROR ?= $(realpath ../shared/sources)
export LEXKIT_MIRROR
# The benchmarks get what the lexkit command sets for itself.
export GOMP_SPINCOUNT ?= 300
export THP_MEM_ALLOC_ENABLE ?= 1

.PHONY: FORCE help install install-dev train-eval wsd wsd-multilingual serve build-en paper bench-train results docs test lint check-wheels
ifndef SIDE_BY_SIDE
.NOTPARALLEL:
endif

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z%-]+:.*## / { sub("%", "CODE", $$1); printf "make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

train-eval: train-eval-en ## Build and complete data/en, train runs/en, evaluate, write the reports (PRESET=quick|default|full)

train-eval-%: install ## The same for another language, such as zh or fr
	@$(MAKE) --no-print-directory --jobs 2 SIDE_BY_SIDE=1 build-$* ahead-$*
	$(INSTALL) model
	$(LEXKIT) train-eval "$(DATA)/$*" --out "$(RUNS)/$*" $(PRESET:%=--preset %) $(TRAIN_ARGS)

# This only saves time, so it is silent. Whatever fails here is done again after the build, and is reported then.
ahead-%: FORCE
	@test -e "$(RUNS)/$*/manifest.json" || { \
		echo "Installing torch and fetching the pretrained models, beside the build." >&2; \
		{ nice -n 5 $(INSTALLER) --ahead model && nice -n 5 $(LEXKIT) fetch-models $* $(PRESET:%=--preset %) $(TRAIN_ARGS); } \
			>/dev/null 2>&1 || true; }

wsd: build-en install-model ## Train runs/wsd from data/en, and evaluate its disambiguation
	$(LEXKIT) wsd train "$(DATA)/en" --out "$(RUNS)/wsd"
	$(LEXKIT) wsd eval "$(RUNS)/wsd"

wsd-multilingual: build-en install-model ## Train runs/wsd-multilingual, which disambiguates any linked wordnet's language
	$(LEXKIT) wsd train "$(DATA)/en" --multilingual --out "$(RUNS)/wsd-multilingual"
	$(LEXKIT) wsd eval "$(RUNS)/wsd-multilingual" --method best

serve: install-serve ## Serve the reverse dictionaries in runs/, after training a quick one if there is none
	@test -n "$$($(SERVABLE))" || $(MAKE) train-eval PRESET=quick
	$(LEXKIT) serve $$($(SERVABLE)) --port $(PORT)

build-en: install ## Only build data/en
	@args=; if $(OFFLINE); then $(GO_OFFLINE); \
		if ! $(OWN_WORDNET) && ! $(LEXKIT) sources fetch wordnet >/dev/null 2>&1; then \
			echo "Trying Debian's WordNet packages." >&2; \
			{ test -d $(DEBIAN_WORDNET) || ($(UNPACK_DEBIAN)); } && args="$$args --wordnet $(DEBIAN_WORDNET)"; \
		fi; \
	fi; \
	set -x; $(LEXKIT) build-en --out "$(DATA)/en" $$args $(BUILD_ARGS)

build-%: install FORCE ## Only build another language's dataset
	@args=; if $(OFFLINE); then $(GO_OFFLINE); fi; \
	set -x; $(LEXKIT) build $* --out "$(DATA)/$*" $$args $(BUILD_ARGS)

paper: build-en build-zh ## Redo the paper's tables and figures in runs/paper, which takes hours
	$(BIN)/python benchmarks/paper.py "$(DATA)/en" "$(DATA)/zh" --out "$(RUNS)/paper" --steps $(STEPS) $(PAPER_ARGS)

bench-train: build-en ## Time a training step of bilstm beside one in the authors' way
	@$(BIN)/python benchmarks/train_step.py "$(DATA)/en"

results: install-dev ## Measure the figures of docs/results.md and write its tables (SECTION=NAME redoes one)
	$(BIN)/python benchmarks/results.py $(SECTION) $(RESULTS_ARGS)

docs: install-dev ## Build the manual in site/
	$(BIN)/mkdocs build --strict

# Each process loads torch and trains its own fixtures, so more than four cost memory and gain little.
test: install-dev ## Run the tests
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: install-dev ## Check style, types and the layering of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check-wheels: install ## Check that no supported Python or platform needs a compiler
	$(BIN)/python tools/check_wheels.py

install: ## Only install what builds and reads tables; install-model, -serve and -dev add those extras
	$(INSTALL)

install-%: FORCE
	$(INSTALL) $*

install-dev:
	$(INSTALL) serve dev

paper: install-paper
bench-train: install-model

# The first run is the default, so en and zh come before any others.
SERVABLE = grep -ls '"kind": "run"' $(foreach name,en zh *,$(RUNS)/$(name)/manifest.json) | \
	sed 's|/manifest.json$$||' | awk '!seen[$$0]++'
# Only a machine with no mirror and no network goes on without a source, unless BUILD_ARGS says so.
OFFLINE = test -z "$$LEXKIT_MIRROR" && $(BIN)/python -c '$(NO_NETWORK)'
NO_NETWORK = from lexkit.sources._download import has_network; raise SystemExit(has_network())
GO_OFFLINE = echo "There is no network, so the build goes on with the sources that are here." >&2; \
	export LEXKIT_OFFLINE=1; args=--skip-missing
OWN_WORDNET = $(if $(findstring --wordnet,$(BUILD_ARGS)),true,$(BIN)/python -c '$(HAS_WORDNET)')
HAS_WORDNET = from lexkit_recipes.readers._wordnet import installed_copy; raise SystemExit(not installed_copy())

# Apt gets lists of its own: the system's may be empty or stale, and only root can update them. An update
# that fails for some other repository does no harm, so only the download has to succeed.
APT = apt-get -qq -o Dir::State::Lists="$$PWD/lists" -o Dir::Cache="$$PWD"
UNPACK_DEBIAN = command -v apt-get >/dev/null && umask 022 && \
	rm -rf $(DEBIAN) $(DEBIAN).partial && mkdir -p $(DEBIAN).partial/lists/partial && \
	( cd $(DEBIAN).partial && { $(APT) update; $(APT) download wordnet-base wordnet-sense-index; } && \
	  dpkg-deb -x wordnet-base_*.deb files && dpkg-deb -x wordnet-sense-index_*.deb files ) && \
	mv $(DEBIAN).partial/files $(DEBIAN) && rm -rf $(DEBIAN).partial
