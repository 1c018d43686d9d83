"""Format 2: positions in place of postings, token attributes, and contractions.

The index is derived from the blocks, so colldb fills `positions` itself, in the same transaction.
"""

from pathlib import Path

from alembic import op

revision = "2"
down_revision = "1"

# Format 1 did not record how a file was read, so its name must tell where annotations do not.
_NOTE_WHAT_IS_MISSING = r"""
INSERT INTO outdated_documents
SELECT document_id FROM blocks WHERE lemmas IS NOT NULL OR tags IS NOT NULL OR heads IS NOT NULL
UNION
SELECT document_id FROM catalogue WHERE regexp_matches(source, '\.(conllu?|vrt|vert)(\.\w+)?$', 'i');

INSERT INTO settings
SELECT 'given_tokens', 'true'
WHERE EXISTS (FROM labels) OR (
    EXISTS (FROM outdated_documents)
    AND NOT EXISTS (FROM settings WHERE name = 'tagger' AND value = 'simplemma')
)
"""
# Format 1 kept its internal macros beside users' own.
_TABLE_MACROS = """
against_the_rest annotated_tokens average_precisions base_layer best_cases blocks_around
blocks_holding both_ways by_word completions context_counts context_margins contingency
conventional_margins corpus_language cosines counted_margins curve_cuts dense_cosines dependencies
dependency_triples dispersion document_counted_margins document_counts document_draws
document_frequencies document_marginals document_totals document_window_margins edge_blocks
edge_losses every_cell every_token find_term gold_pairs good_turing grown headedness
imported_lines imported_margins in_words key_cells layer_blocks listed_candidates listed_terms
longest_matches match_pairs matching_labels matching_names matching_terms merged_layer mirrored
n_best named_margins named_terms near_an_edge near_hits neighbours node_hits node_pairs own_tokens
pair_counts part_cells part_totals planned_as_many pool_frequencies pooled_counts
pooled_document_counts pooled_document_margins pooled_margins resampled_cells scored seeds
sketch_cells sketch_relations smoothed smoothed_margins span_pairs span_texts steadiness
stored_table stream_tokens stretches stretches_at subcorpus_blocks table_margins table_shape
tagged_blocks term_frequencies text_around true_ties two_by_two unit_candidates weighted_margins
weighted_pair_counts widespread window_margins window_pairs window_table with_own_marginals
with_probability with_shared_names with_spread word_blocks word_course word_list
far_partners with_far_texts
"""
_SCALAR_MACROS = """
addresses_in bin_start block_forms block_of block_size cell_deviance cells_of collocate_marginal
determinant distance_weight divided expected finite half_deviance half_for_zero if_possible
is_merged leaning ln_hypergeometric ln_hypergeometric_tail ln_normal_tail ln_short_tail log2_ratio
log_odds_variance lower_case normalise not_negative one_line plain_spelling saddlepoint_z
sentence_numbers share side_log_odds spellings_of stirling_rest tag_of tail_level tail_terms tfidf
towards_zero unit_starts weight_of_slots window_offsets window_side word_marginal word_of
"""


def upgrade() -> None:
    run = op.get_bind().exec_driver_sql
    run(Path(__file__).with_suffix(".sql").read_text("utf-8"))
    if not run("SELECT 1 FROM settings WHERE name = 'sql_hash'").fetchall():
        return  # a new file
    run(_NOTE_WHAT_IS_MISSING)
    run("".join(f'DROP MACRO TABLE IF EXISTS main."{name}";' for name in _TABLE_MACROS.split()))
    run("".join(f'DROP MACRO IF EXISTS main."{name}";' for name in _SCALAR_MACROS.split()))
