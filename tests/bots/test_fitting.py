"""The fitting script's gradients, against finite differences."""

import numpy as np

from projectl.bots.scratch import N_FAMILIES
from scripts.fitting.learning import policy_gradients, random_weights
from scripts.fitting.self_play import new_trajectories


def test_policy_gradients_follow_the_scores():
    rng, trajectories, options = np.random.default_rng(1), new_trajectories(), 40
    weights, advantages = random_weights(rng), rng.normal(size=4).astype(np.float32)
    trajectories.context[:4] = rng.normal(size=trajectories.context[:4].shape)
    trajectories.features[:options] = rng.normal(size=trajectories.features[:options].shape)
    trajectories.decision[:options], trajectories.family[:options] = rng.integers(
        N_FAMILIES, size=(2, options)
    )
    trajectories.slopes[:options, 0] = rng.normal(size=options)

    def loss():
        total = 0.0
        for row in range(options):
            decision, family = trajectories.decision[row], trajectories.family[row]
            units = trajectories.context[decision].astype(float) @ weights["context"][family]
            units += trajectories.features[row].astype(float) @ weights["option"][family]
            score = np.maximum(units, 0) @ weights["score"][family]
            total -= advantages[decision] * trajectories.slopes[row, 0] * score
        return total

    gradients = {name: np.zeros_like(array) for name, array in weights.items()}
    policy_gradients(weights, trajectories, options, advantages, gradients)
    for name in ("context", "option", "score"):
        nudge = rng.normal(0, 1e-5, weights[name].shape)
        before, kept = loss(), weights[name]
        weights[name] = kept + nudge
        assert np.isclose(loss() - before, (gradients[name] * nudge).sum(), rtol=0.02)
        weights[name] = kept
