import Checker

/-! The command `lake exe check FILE`. This file is trusted: it must print only what `check` returns. -/

example : ∀ file claim, check file = .ok claim → claim.Holds := check_sound

def main (arguments : List String) : IO UInt32 := do
  let outcome ← match arguments with
    | [path] => try check <$> IO.FS.readBinFile path catch error => pure (.error (toString error))
    | _ => pure (.error "give one file: lake exe check FILE")
  match outcome with
  | .ok claim =>
    IO.println s!"Verified. {claim.inWords}"
    return 0
  | .error reason =>
    IO.eprintln s!"NOT verified: {reason}"
    return 1
