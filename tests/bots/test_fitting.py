"""The fitting script's gradients, against finite differences."""

import numpy as np

from projectl.bots.mind import N_FAMILIES
from scripts.fitting.learning import policy_gradients, random_weights
from scripts.fitting.self_play import new_diary


def test_policy_gradients_follow_the_scores():
    rng, diary, options = np.random.default_rng(1), new_diary(), 40
    weights, advantages = random_weights(rng), rng.normal(size=4).astype(np.float32)
    diary.context[:4] = rng.normal(size=diary.context[:4].shape)
    diary.features[:options] = rng.normal(size=diary.features[:options].shape)
    diary.decision[:options], diary.family[:options] = rng.integers(N_FAMILIES, size=(2, options))
    diary.slopes[:options, 0] = rng.normal(size=options)

    def loss():
        total = 0.0
        for row in range(options):
            decision, family = diary.decision[row], diary.family[row]
            units = diary.context[decision].astype(float) @ weights["context"][family]
            units += diary.features[row].astype(float) @ weights["option"][family]
            score = np.maximum(units, 0) @ weights["score"][family]
            total -= advantages[decision] * diary.slopes[row, 0] * score
        return total

    gradients = {name: np.zeros_like(array) for name, array in weights.items()}
    policy_gradients(weights, diary, options, advantages, gradients)
    for name in ("context", "option", "score"):
        nudge = rng.normal(0, 1e-5, weights[name].shape)
        before, kept = loss(), weights[name]
        weights[name] = kept + nudge
        assert np.isclose(loss() - before, (gradients[name] * nudge).sum(), rtol=0.02)
        weights[name] = kept
