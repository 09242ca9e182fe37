"""Pictures.

data_scenes.py and result_scenes.py describe each picture once, as a Scene.
characters.py, image.py and webpage.py each draw any Scene.
"""
