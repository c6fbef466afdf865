package rest

import "origin-mcp/internal/sandbox/forge"

func listLabels(c *call) (reply, error) { return list(c, "labels", c.repo.Labels, asIs) }

func getLabel(c *call) (reply, error) { return c.repo.Label(c.path["labelName"]) }

func createLabel(c *call, in forge.Label) (reply, error) { return c.repo.CreateLabel(in) }

func updateLabel(c *call, in forge.LabelUpdate) (reply, error) {
	label, err := c.repo.Label(c.path["labelName"])
	if err != nil {
		return nil, err
	}
	return label, c.repo.UpdateLabel(label, in)
}

func deleteLabel(c *call) (reply, error) {
	label, err := c.repo.Label(c.path["labelName"])
	if err == nil {
		c.repo.DeleteLabel(label)
	}
	return nil, err
}

func listPullLabels(c *call) (reply, error) { return object{"labels": c.pull.Labels()}, nil }

func (c *call) labelPull(keep []*forge.Label, in forge.LabelNames) (reply, error) {
	created, err := c.pull.SetLabels(c.caller, keep, in)
	return object{"labels": c.pull.Labels(), "createdLabels": created}, err
}

func setPullLabels(c *call, in forge.LabelNames) (reply, error) { return c.labelPull(nil, in) }

func addPullLabels(c *call, in forge.LabelNames) (reply, error) {
	return c.labelPull(c.pull.Labels(), in)
}

func removePullLabel(c *call) (reply, error) {
	if err := c.pull.RemoveLabel(c.path["labelName"]); err != nil {
		return nil, err
	}
	return listPullLabels(c)
}

func clearPullLabels(c *call) (reply, error) {
	_, err := c.labelPull(nil, forge.LabelNames{})
	return nil, err
}
