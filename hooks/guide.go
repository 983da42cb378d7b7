package hooks

// Guide tells how to wire one host's MCP server by hand.
type Guide struct {
	Tool     string `json:"tool"`
	Title    string `json:"title"`
	Path     string `json:"path"`
	Content  string `json:"content"`
	Approval string `json:"approval,omitempty"`
}

// Guides gives the guide of each named host, or of all.
func Guides(tools []string) ([]Guide, error) {
	s := Selection{NoHooks: true, Tools: tools}
	if err := s.check(); err != nil {
		return nil, err
	}
	var guides []Guide
	for _, h := range agents() {
		if !s.takes(h.name, true) {
			continue
		}
		content, err := h.mcp.install(nil, blanks{})
		if err != nil {
			return nil, err
		}
		guides = append(guides, Guide{Tool: h.name, Title: h.title, Path: h.mcp.path(), Content: string(content), Approval: h.approval})
	}
	return guides, nil
}
