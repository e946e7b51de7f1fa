package protocol

// Skill is a capability that a live claw offers.
type Skill struct {
	Capability  string `json:"capability"`
	Description string `json:"description"` // of one such claw
}

// CapabilitiesOf names the skills.
func CapabilitiesOf(skills []Skill) (names []string) {
	for _, skill := range skills {
		names = append(names, skill.Capability)
	}
	return names
}
