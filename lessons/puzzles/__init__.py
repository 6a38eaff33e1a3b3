"""The lessons' puzzles, solutions included: one module for each lesson.

Where the answers are text, a module imports NumPy only to make an input. The book stores those
inputs, so its pages grade such answers without loading NumPy.
"""
