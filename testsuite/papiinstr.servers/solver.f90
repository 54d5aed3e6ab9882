program solver
  call papiinstr_pause()
  call step()
  call papiinstr_resume()
  call step()
  call papiinstr_snapshot("warm  ")
  call step()
  call step()
contains
  subroutine step()
    call papiinstr_begin("region")
    call papiinstr_end("region")
  end subroutine
end program
