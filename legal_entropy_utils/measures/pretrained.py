"""Loading a pretrained transformer and running it cheaply on a CPU. Needs the `lm` extra."""

from pathlib import Path
from typing import Any, Literal

import numpy as np

from legal_entropy_utils.errors import InputError

Precision = Literal["auto", "float32", "bfloat16"]
# The commits of the book's models. Their owners can change what a name alone stands for.
REVISIONS = {
    "distilbert/distilgpt2": "2290a62682d06624634c1f46a6ad5be0f47f38aa",
    "HuggingFaceTB/SmolLM2-135M": "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}


class Pretrained:
    """A model and its tokeniser, by Hugging Face name or from a folder. Runs no remote code.

    A name may end in `@` and a commit, tag or branch. `revision` is the commit that was loaded,
    and is empty for a folder.
    """

    def __init__(self, name: str, kind: Literal["causal", "masked"], precision: Precision) -> None:
        try:
            import torch
            import transformers
        except ImportError:
            raise InputError("Language models need the lm extra: legal-entropy[lm].") from None

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        family = {
            "causal": transformers.AutoModelForCausalLM,
            "masked": transformers.AutoModelForMaskedLM,
        }[kind]
        place, self.revision = name, ""
        try:
            if not Path(name).is_dir():
                place, _, wanted = name.partition("@")
                wanted = wanted or REVISIONS.get(place, "main")
                # Hugging Face's cache keeps each file in a folder that is named after its commit.
                config = transformers.utils.cached_file(place, "config.json", revision=wanted)
                self.revision = Path(str(config)).parent.name
            options = {"revision": self.revision or "main", "trust_remote_code": False}
            self.tokeniser = transformers.AutoTokenizer.from_pretrained(place, **options)
            self.model, loading = family.from_pretrained(
                place, use_safetensors=True, output_loading_info=True, **options
            )
        except (OSError, ValueError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"Cannot load {name} as a {kind} language model: {reason}") from None
        if loading["missing_keys"]:
            raise InputError(f"{name} lacks weights that a {kind} language model needs.")
        self.name = name
        self.parameters: int = self.model.num_parameters()
        self.model.float().eval().requires_grad_(False)

        if precision == "auto":
            # Private to torch, so it may go; float32 is then slower but no less right.
            native = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
            precision = "bfloat16" if native else "float32"
        self.precision = precision
        if precision == "bfloat16":
            self._shorten_weights()

    def _shorten_weights(self) -> None:
        """Put the large matrices in bfloat16. Sums between layers stay in float32."""
        import torch
        from transformers.pytorch_utils import Conv1D

        output = self.model.get_output_embeddings()
        # A softmax ignores a common shift. GPT-2's logits lie near -100, where bfloat16 has
        # steps of 0.5; without the mean row they lie near zero.
        if not getattr(self.model.config, "final_logit_softcapping", None):
            centred = output.weight - output.weight.mean(dim=0)
            output.weight = torch.nn.Parameter(centred, requires_grad=False)
        for layer in self.model.modules():
            if isinstance(layer, torch.nn.Linear | Conv1D):
                # A new parameter, since the old one may be shared with the input embeddings.
                layer.weight = torch.nn.Parameter(layer.weight.bfloat16(), requires_grad=False)

    def check_length(self, tokens: int) -> None:
        """Refuse an input longer than the model can read."""
        positions = getattr(self.model.config, "max_position_embeddings", tokens)
        limit = min(positions, self.tokeniser.model_max_length)
        if tokens > limit:
            raise InputError(f"{self.name} reads at most {limit:,} tokens, not {tokens:,}.")

    def logits(self, rows: Any, columns: Any, **inputs: np.ndarray) -> Any:
        """A tensor of logits for these places of a batch. The output layer sees only those."""
        import torch

        def select(_: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
            return (arguments[0][rows, columns][None],)

        tensors = {name: torch.from_numpy(values) for name, values in inputs.items()}
        with (
            self.model.get_output_embeddings().register_forward_pre_hook(select),
            torch.inference_mode(),
            torch.autocast("cpu", torch.bfloat16, enabled=self.precision == "bfloat16"),
        ):
            return self.model(**tensors).logits[0].float()
