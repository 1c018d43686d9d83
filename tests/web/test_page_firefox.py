"""The page's main flows, in Firefox. COLLDB_BROWSER=firefox runs the other page tests in it too."""

import pytest
from browsing import launched
from test_page import (  # noqa: F401 (tests)
    test_a_query_in_cql_has_lines_and_collocates,
    test_an_address_restores_the_view_and_back_undoes_each_step,
    test_every_view_and_its_evidence_fit_a_phone,
    test_from_search_to_collocates_to_concordance_to_download,
    test_the_keyboard_reaches_words_the_network_and_scores,
)

pytestmark = pytest.mark.xdist_group("firefox")


@pytest.fixture(scope="module")
def browser(downloads):
    with launched("firefox", downloads) as running:
        yield running
