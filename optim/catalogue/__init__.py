"""Every built-in optimizer, in the order of the picker."""

from optim.catalogue.adam_family import ADAM_FAMILY
from optim.catalogue.constrained import CONSTRAINED
from optim.catalogue.core import CORE
from optim.catalogue.curvature import CURVATURE
from optim.catalogue.sign_methods import SIGN_METHODS

_IN_ORDER = (*CORE, *ADAM_FAMILY, *SIGN_METHODS, *CURVATURE, *CONSTRAINED)

OPTIMIZERS = {each.key: each for each in _IN_ORDER}
