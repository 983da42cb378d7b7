package page

import "go.yaml.in/yaml/v4"

// OriginalPrefix goes before a key of ours that another tool used for
// something else.
const OriginalPrefix = "original_"

// ParseForeign reads a document that was written for another tool. It is
// [Parse], except that a value which does not fit our key is kept under
// [OriginalPrefix], as are "type" and "slug". The page has no [Ref] yet.
func ParseForeign(data []byte) (*Page, *ParseError) {
	entries, body, err := readDocument(data)
	if err != nil {
		return nil, err
	}
	p := &Page{Body: body}
	for _, e := range entries {
		if e.key == "type" || e.key == "slug" || new(Page).set(e) != nil {
			e.key = OriginalPrefix + e.key
		}
		if err := p.set(e); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Values gives the text of an unknown key, or the items of its list.
func (p *Page) Values(key string) []string {
	for _, f := range p.Extra {
		var doc yaml.Node
		if f.Key == key && yaml.Unmarshal([]byte(f.YAML), &doc) == nil && len(doc.Content) > 0 {
			texts, _ := entry{value: doc.Content[0]}.scalars()
			return cleanSlugs(texts)
		}
	}
	return nil
}
