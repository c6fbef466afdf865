tools:
	- name: list_labels
