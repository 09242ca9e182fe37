"""Homework: from a teacher's file and a roster to papers, and from hand-ins to marks.

assignment.py and roster.py read what the teacher wrote, papers.py deals and stores the questions,
printing.py puts them on paper, hand_ins.py stores and finds answers, and marking.py marks them.
"""
