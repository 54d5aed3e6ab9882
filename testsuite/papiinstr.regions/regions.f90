program regions
  implicit none
  character(len=20) :: padded = "solve"
  integer :: turn

  call start_caliper()
  do turn = 1, 3
    call papiinstr_begin(padded)
    call papiinstr_end("solve")
  end do
  call end_caliper()
end program
