"""Pictures. build.py describes a scene once; characters.py, image.py and page.py each draw it."""
