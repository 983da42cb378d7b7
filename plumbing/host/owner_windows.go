package host

// ownedByUser is not checked on Windows before git itself runs.
func ownedByUser(string) bool { return true }
