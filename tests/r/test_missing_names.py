import pytest

from rparity import r
from rparity.errors import NotPortedError
from rparity.r.missing_names import NEAREST


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("svm", "svm is not ported to rparity.r. The nearest is r.glm;"),
        ("ranger", "The nearest is r.random_forest;"),
        ("quantiles_of", "The nearest is r.quantile;"),
        ("randomForest", "is r.random_forest here"),
        ("t.test", "is r.t_test here"),
        ("AIC", "write fit.aic"),
    ],
)
def test_an_r_name_that_we_lack_leads_to_the_nearest(name, message):
    with pytest.raises(NotPortedError, match=message):
        getattr(r, name)
    assert not hasattr(r, name)


def test_the_advice_names_only_what_is_there():
    assert NEAREST.keys() <= set(dir(r))
    assert not set(" ".join(NEAREST.values()).split()) & set(dir(r))
