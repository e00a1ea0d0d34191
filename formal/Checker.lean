import Checker.Header
import Checker.Mijnlieff.Walk
import Checker.Mnk.Certificate

/-! The checker of certificates, and the theorem that it is sound. -/

def decode (bytes : ByteArray) : Except String String :=
  (String.fromUTF8? bytes).elim (throw "it is not an unpacked certificate") pure

/-- Check a certificate, and return its claim together with a proof of it. -/
def prove (file : ByteArray) : Except String { claim : Claim // claim.Holds } := do
  let headerEnd := (file.findIdx? (· = '\n'.toUInt8)).getD file.size
  require (headerEnd ≤ 10000) "its first line is too long for a certificate's"
  let header ← Lean.Json.parse ((← decode (file.extract 0 headerEnd)).dropPrefix "\uFEFF").toString
  require ((← (← header.getObjVal? "format").getNat?) = 1) "it is no certificate of format 1"
  let margin ← (← header.getObjVal? "margin").getInt?
  let settings ← header.getObjVal? "rules"
  match ← textAt header "kind" with
  | "mijnlieff certificate" =>
    let rules ← Mijnlieff.readRules settings
    let position ← Mijnlieff.readDiagram rules (← textAt settings "layout") (← textAt header "position")
    let first :: second :: rest := (← decode (file.extract (headerEnd + 1) file.size)).splitOn "\n"
      | throw "it lacks a strategy"
    require (rest.all (·.trimAscii.isEmpty)) "it has more than three lines"
    let ⟨holds⟩ ← Mijnlieff.checkMargin rules (position.getD rules.start) margin
      (← Mijnlieff.readStrategy rules first) (← Mijnlieff.readStrategy rules second)
    return ⟨.mijnlieff rules position margin, holds⟩
  | "m,n,k certificate" =>
    require (margin = 0) "its margin is not 0"
    let rules ← Mnk.readRules settings
    let ⟨holds⟩ ← Mnk.checkDraw rules file (headerEnd + 1)
    return ⟨.draw rules, holds⟩
  | _ => throw "it is no certificate"

/-- Return the claim of an unpacked certificate, or the reason to refuse it. -/
def check (file : ByteArray) : Except String Claim := (prove file).map (·.val)

/-- **Soundness.** Whatever the bytes, a claim that the checker returns is true. -/
theorem check_sound (file : ByteArray) (claim : Claim) (accepted : check file = .ok claim) : claim.Holds := by
  cases h : prove file with
  | error => simp [check, h, Except.map] at accepted
  | ok proved =>
    simp only [check, h, Except.map, Except.ok.injEq] at accepted
    exact accepted ▸ proved.property
