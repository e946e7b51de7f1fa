package protocol

import (
	"cmp"
	"maps"
	"slices"
)

// Skill is a capability that a live claw offers.
type Skill struct {
	Capability  string
	Description string // of the first such claw that has one
}

// SkillsOf lists, sorted, what the claws offer that are neither offline nor isolated.
func SkillsOf(claws []Claw) (skills []Skill) {
	described := map[string]string{}
	for _, claw := range claws {
		if claw.State == Active || claw.State == Degraded {
			for _, capability := range claw.Capabilities {
				described[capability] = cmp.Or(described[capability], claw.Description)
			}
		}
	}
	for _, capability := range slices.Sorted(maps.Keys(described)) {
		skills = append(skills, Skill{capability, described[capability]})
	}
	return skills
}

// CapabilitiesOf names the skills.
func CapabilitiesOf(skills []Skill) (names []string) {
	for _, skill := range skills {
		names = append(names, skill.Capability)
	}
	return names
}
