"""Markup, understood once.

The reader of each format yields `(Block, runs)` pairs, and nothing later looks at the source. As with
`itertools.groupby`, a block's runs are taken before the next block, so neither need be whole in memory.
"""
