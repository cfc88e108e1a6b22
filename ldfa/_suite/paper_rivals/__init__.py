"""The rivals of the paper's figures, where they differ from `ldfa.baselines`.

`stated.py` has t-SNE, LTSA and LLC at the settings that the paper states, and `exact_tsne.py` the
sums behind that t-SNE. `interpolated.py` has the tuned t-SNE with another way to place test rows.

The paper's other rivals, and the tuned forms of these, are in `ldfa/baselines/`. FastLDFA's rivals
from other packages are in `controls/rivals.py`.

To add a rival, write a class with `fit_transform`, and with `transform` if it is to classify. Give
it a name and a colour in `METHODS` in `methods.py`, and list that name in a study of the config.
A rival outside the package needs only the config, as docs/your-method.md shows.
"""
