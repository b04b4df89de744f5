//! A ranking in words, tables and figures.
