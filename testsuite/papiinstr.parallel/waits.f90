! A line that says "waits N" is a site of [omp wait] with N calls.
program solver
  use omp_lib
  implicit none
  integer :: i, total
  integer(omp_lock_kind) :: lock
  total = 0
  call omp_init_lock(lock)
  !$omp parallel num_threads(2)
  !$omp do ! waits 2
  do i = 1, 4
    call omp_set_lock(lock) ! waits 4
    total = total + i
    call omp_unset_lock(lock)
  end do
  !$OMP DO SCHEDULE(DYNAMIC)
  do i = 1, 4
    call omp_set_lock(lock) ! waits 4
    total = total + i
    call omp_unset_lock(lock)
  end do

  ! Here is a line that is long enough for the compiler to start a new map of its locations, as it does past 127 columns or so, on and on.
  !$OMP END DO ! waits 2
  !$omp single
  total = total + 1
  !$omp end single ! waits 2
  !$omp barrier ! waits 2
  print '(i0)', total
  !$omp end parallel ! waits 2
end program
