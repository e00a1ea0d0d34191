/-! The greatest and the least of some results, as both statements of a value use them. -/

theorem le_greatest {results : List Int} {result : Int} (listed : result ∈ results) (otherwise : Int) :
    result ≤ results.max?.getD otherwise := by
  cases best : results.max? with
  | none => simp_all
  | some _ => exact (List.max?_eq_some_iff.1 best).2 _ listed

theorem least_le {results : List Int} {result : Int} (listed : result ∈ results) (otherwise : Int) :
    results.min?.getD otherwise ≤ result := by
  cases best : results.min? with
  | none => simp_all
  | some _ => exact (List.min?_eq_some_iff.1 best).2 _ listed
